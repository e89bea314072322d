"""A BiLSTM over texts of different lengths."""

import torch
from torch import Tensor, nn

from factwise.nn.texts import length_mask

# A second LSTM call costs about as much as this many tokens of padding.
_WORTH_A_CALL = 250
# With torch's smaller weights, states start so faint that attention over them is flat.
_INPUT_GAIN = 1.5


class BiLSTM(nn.Module):
    """Gives what a bidirectional `nn.LSTM` gives on packed sequences.

    Packed sequences miss the fast CPU kernel and train up to four times slower. So texts of like
    length are padded at the end, and the backward LSTM reads each one reversed.
    """

    def __init__(self, input_size: int, width: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(input_size, width)
        self.backwards = nn.LSTM(input_size, width)
        with torch.no_grad():
            for lstm in (self.forwards, self.backwards):
                nn.init.normal_(
                    lstm.get_parameter("weight_ih_l0"), std=_INPUT_GAIN / input_size**0.5
                )
                lstm.get_parameter("bias_ih_l0")[width : 2 * width] += 1  # Start by remembering.

    def forward(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        """[tokens, input_size], text after text, and [texts] -> [tokens, 2 * width]."""
        starts = lengths.cumsum(0) - lengths
        ordered, order = lengths.sort(descending=True)
        states, offset = [], 0
        state_of_token = lengths.new_empty(len(tokens), 2)
        for band in torch.split(order, _band_sizes(ordered)):
            real = length_mask(lengths[band]).T  # [longest, texts]
            places = real.flatten().nonzero().squeeze(1)
            time = torch.arange(len(real), device=lengths.device)[:, None]
            ways = ((self.forwards, time), (self.backwards, lengths[band] - 1 - time))
            for way, (lstm, position) in enumerate(ways):
                source = ((starts[band] + position) * real).flatten()  # [longest * texts]
                inputs = tokens.index_select(0, source).view(*real.shape, -1)
                states.append(lstm(inputs)[0].flatten(0, 1))
                state_of_token[source[places], way] = places + offset
                offset += real.numel()
        return torch.cat(states).index_select(0, state_of_token.flatten()).view(len(tokens), -1)


def summing_projection(width: int, *, bias: bool) -> nn.Linear:
    """A layer from 2 * width to width that starts as [I; I], the sum of both directions."""
    layer = nn.Linear(2 * width, width, bias=bias)
    with torch.no_grad():
        layer.weight.copy_(torch.eye(width).repeat(1, 2))
        if bias:
            layer.bias.zero_()
    return layer


def _band_sizes(lengths: Tensor) -> list[int]:
    """Cut descending lengths wherever that saves enough padding."""
    saved = (lengths[0] - lengths) * torch.arange(len(lengths), 0, -1, device=lengths.device)
    cut = int(saved.argmax())
    if saved[cut] < _WORTH_A_CALL:
        return [len(lengths)]
    return _band_sizes(lengths[:cut]) + _band_sizes(lengths[cut:])
