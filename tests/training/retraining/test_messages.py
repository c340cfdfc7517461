from training.retraining import messages


def test_the_regression_set_is_fully_labelled_and_never_rehearsed():
    records = messages.regression_records()
    assert all(record.acceptable is not None for record in records)
    assert len({record.lang for record in records}) == 10
    written = messages.rehearsal_texts()[: -messages._SPLICES - messages._LONG_SPLICES]
    assert len(set(messages.texts_of(record.message for record in records)).intersection(written)) <= 5


def test_decoys_keep_what_is_peculiar_to_an_example_and_lose_what_makes_the_kind():
    kind = [f"Regenerate({name}): 埋点 client" for name in ("tax", "geo", "media")] + ["regenerated clients 税埋点"]
    decoys = set(messages.decoys(kind, ["Fix"]))
    assert decoys == {"Fix (tax):", "Fix (geo):", "Fix (media):", "Fix 税"}
