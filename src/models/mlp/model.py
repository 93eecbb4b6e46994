from torch import nn

from ...training.device import PLAIN_CPU, Hardware
from ..shared.network import NetworkModel, mlp
from . import Settings


class Model(NetworkModel[Settings]):
    rows_at_once = 1024

    @property
    def hardware(self) -> Hardware:
        return PLAIN_CPU  # its steps are too small to gain from a GPU or from half precision

    def build(self, pretrained: bool) -> nn.Module:
        widths = [self.feature_count, *self.settings.hidden, len(self.task.outputs)]
        return mlp(widths, self.settings.activation, self.settings.dropout)
