"""Linear models of a commit's marks on its words, whose predictions are features of the change model."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import Ridge

Array = NDArray[Any]
FOLDS = 4
_PENALTY, _ITERATIONS = 6, 15


def fit_word_scores(matrix: Any, targets: Array, folds: Array) -> tuple[Array, Array]:
    """Return a table with a weight for each word and target, and each row's scores.

    A row is scored by a model that never saw its fold. Otherwise the networks would trust these scores far more
    than they deserve on new commits. The table is the mean of the folds' models.
    """
    table = np.zeros((matrix.shape[1], targets.shape[1]), np.float32)
    scores = np.zeros(targets.shape, np.float32)
    for fold in range(FOLDS):
        held_out = matrix[folds == fold]
        for column, target in enumerate(targets.T):
            if (known := np.isfinite(target) & (folds != fold)).any():
                ridge = Ridge(_PENALTY, fit_intercept=False, solver="lsqr", max_iter=_ITERATIONS)
                coefficients = ridge.fit(matrix[known], target[known] - target[known].mean()).coef_
                scores[folds == fold, column] = held_out @ coefficients
                table[:, column] += coefficients / FOLDS
    return table.astype(np.float16), scores
