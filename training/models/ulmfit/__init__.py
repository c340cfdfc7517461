"""ULMFiT (Howard and Ruder, 2018): pretrain a language model, adapt it, then fine-tune a classifier."""
