import numpy as np
import pytest

from factwise.artifacts.vectors import principal_components


@pytest.mark.parametrize("size", [1, 3, 8])
def test_pca_gives_the_leading_components_at_the_size_of_the_original_values(size):
    random = np.random.default_rng(size)
    vectors = (2 + random.normal(size=(200, 8)) * 0.5 ** np.arange(8)).astype(np.float32)
    centred = vectors - vectors.mean(axis=0)
    left, singular, _ = np.linalg.svd(centred, full_matrices=False)
    expected = (left * singular)[:, :size]

    reduced = principal_components(vectors, size)

    assert reduced.std() == pytest.approx(centred.std(), rel=1e-3)
    # A component's sign is arbitrary.
    np.testing.assert_allclose(
        abs(reduced) / reduced.std(), abs(expected) / expected.std(), atol=1e-3
    )
