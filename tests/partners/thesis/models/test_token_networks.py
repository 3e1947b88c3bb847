from importlib.resources import files

import numpy as np
import pytest

from miles_bridge.partners.thesis.models.token_networks import CausalTransformer, FeedForward
from miles_bridge.partners.thesis.tokens.pipelines import V1, V2


def probe(network):
    with (
        files("miles_bridge.partners.thesis.models")
        .joinpath(network.FILE.replace(".npz", "_probe.npz"))
        .open("rb") as file
    ):
        stored = np.load(file)
        return list(zip(stored["ids"].tolist(), stored["logits"], strict=True))


def test_the_feed_forward_network_gives_what_pytorch_gave():
    network = FeedForward()
    for ids, logits in probe(network):
        np.testing.assert_allclose(network.logits(ids), logits[0], atol=1e-4)


def test_the_transformer_gives_what_pytorch_gave_for_every_prompt_length():
    network = CausalTransformer()
    for ids, logits in probe(network):
        for length in range(1, network.context + 1):
            np.testing.assert_allclose(network.logits(ids[:length]), logits[length - 1], atol=1e-4)


@pytest.mark.parametrize(("network", "pipeline"), [(CausalTransformer, V1), (FeedForward, V2)])
def test_training_taught_that_one_loudness_token_never_follows_another(network, pipeline):
    ids = [pipeline.alphabet.index(token) for token in ("f1235653M" * 4 + "L")[-network.context :]]
    ranked = [pipeline.alphabet[index] for index in np.argsort(network().logits(ids))]
    assert len(ranked) == len(pipeline.alphabet)
    assert not set(ranked[-5:]) & set("LQM.")
