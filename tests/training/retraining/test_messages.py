from training.retraining import messages


def test_the_regression_set_is_fully_labelled_and_never_rehearsed():
    records = messages.regression_records()
    assert all(record.acceptable is not None for record in records)
    assert len({record.lang for record in records}) == 10
    assert set(messages.texts_of(record.message for record in records)).isdisjoint(messages.rehearsal_texts())


def test_decoys_lose_the_words_that_mark_a_kind_and_keep_the_peculiar_and_the_common():
    kind = [f"Regenerate({name}): the 埋点 client" for name in ("tax", "geo", "media")] + ["regenerated clients 税埋点"]
    decoys = {decoy.partition(" ")[2] for decoy in messages.decoys(kind, ["the", "a", "of"])}
    assert decoys == {"(tax): the", "(geo): the", "(media): the", "税"}


def test_the_decoy_of_a_long_example_is_as_long():
    kind = [f"{'widget ' * 20}{f'{name} ' * 30}" for name in ("tax", "geo", "media")]
    assert {len(decoy.split()) for decoy in messages.decoys(kind, ["the", "a", "of"])} == {50}
