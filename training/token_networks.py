"""The thesis's two networks in PyTorch. The package runs their weights with numpy."""

from __future__ import annotations

from torch import Tensor, nn

from miles_bridge.partners.thesis.models.token_networks import HEADS, CausalTransformer, FeedForward


class TrainableFeedForward(nn.Module):
    context = FeedForward.context

    def __init__(self, vocabulary: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary, 3)
        self.first, self.second, self.third = nn.Linear(3 * self.context, 5), nn.Linear(5, 5), nn.Linear(5, 5)
        self.dropout = nn.Dropout(0.2)
        self.output = nn.Linear(5, vocabulary)

    def forward(self, ids: Tensor) -> Tensor:
        """[batch, 1, vocabulary]: logits for the token after each context."""
        hidden = self.first(self.embedding(ids).flatten(1)).relu()
        return self.output(self.third(self.dropout(self.second(hidden))))[:, None]


class TrainableTransformer(nn.Module):
    context = CausalTransformer.context

    def __init__(self, vocabulary: int, width: int = 32) -> None:
        super().__init__()
        self.embedding, self.positions = nn.Embedding(vocabulary, width), nn.Embedding(self.context, width)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(width, HEADS, dim_feedforward=64, dropout=0.1, batch_first=True)
            for _ in range(CausalTransformer.layers)
        )
        self.output = nn.Linear(width, vocabulary)

    def forward(self, ids: Tensor) -> Tensor:
        """[batch, position, vocabulary]: logits for the token after each position."""
        hidden = self.embedding(ids) + self.positions.weight[: ids.shape[1]]
        future = nn.Transformer.generate_square_subsequent_mask(ids.shape[1])
        for layer in self.layers:
            hidden = layer(hidden, future, is_causal=True)
        return self.output(hidden)
