from saywhy.core.scoring import Scorer


class RecordingScorer(Scorer):
    """A real model, with a record of the texts that its encoder and its first stage were given."""

    def __init__(self, model):
        self.name, self.thresholds, self.change_thresholds = model.name, model.thresholds, model.change_thresholds
        self.model, self.score_changes = model, model.score_changes
        self.texts, self.estimated = [], []

    def read(self, texts):
        self.texts += texts
        return self.model.read(texts)

    def estimate(self, commits):
        self.estimated += (commit.text for commit in commits)
        return self.model.estimate(commits)
