import pytest
import torch

from factwise.training.muon import Muon


@pytest.mark.parametrize("shape", [(32, 48), (64, 32)])
def test_steps_agree_with_torchs_muon(shape):
    torch.manual_seed(0)
    start = torch.randn(shape)
    ours, theirs = (torch.nn.Parameter(start.clone()) for _ in range(2))
    optimizers = [
        Muon([ours], 0.01, 0.05),
        torch.optim.Muon([theirs], 0.01, 0.05, adjust_lr_fn="match_rms_adamw"),
    ]
    for _ in range(3):
        ours.grad = torch.randn(shape)
        theirs.grad = ours.grad.clone()
        for optimizer in optimizers:
            optimizer.step()
    assert (ours - theirs).norm() < 0.05 * (theirs - start).norm()
