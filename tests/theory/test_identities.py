import pytest

from logbarron.constructions.pieces import build_gamma_network
from logbarron.networks.narrow import NarrowNetwork
from logbarron.theory import identities
from logbarron.theory.two_unit_sample import build_two_unit_sample


@pytest.mark.parametrize("verify_identity", identities.IDENTITIES)
def test_identity_holds(verify_identity):
    identity = verify_identity()
    assert identity.residual <= identity.tolerance


def test_merged_mean_detects_clipped_accumulator(monkeypatch):
    monkeypatch.setattr(NarrowNetwork, "_accumulator_offset", 0.0)
    assert identities.verify_merged_mean().residual > 0.1


def test_gamma_identity_detects_missing_constant(monkeypatch):
    def build_without_constant(offset, fold_count):
        return build_gamma_network(offset)

    monkeypatch.setattr(identities, "build_two_unit_sample", build_without_constant)
    assert identities.verify_gamma_network().residual == 0.5


def test_smoothness_identity_detects_wrong_fold(monkeypatch):
    monkeypatch.setattr(identities, "build_fold_network", lambda: build_gamma_network(0))
    assert identities.verify_smoothness_through_layers().residual > 0.1


def test_two_unit_sample_has_width_2_and_two_more_layers_than_folds():
    network = build_two_unit_sample(0.25, fold_count=5)
    assert (network.width, network.depth) == (2, 7)
