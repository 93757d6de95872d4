# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
assert generation is our_generation and len(net.weights) == 46
assert round(0.513 / (2.54 / 127)) == 26


def mean_rate(policies, where):
    return np.mean([evaluate(policy, where, 100).success_rate for policy in policies])


# The gap and its cure, over seeds.
narrow = [sheltered, *(evolve(ideal, 30, seed) for seed in (1, 2))]
varied = [net, evolve(world, 50, 1)]
assert mean_rate(narrow, ideal) > 0.9 and mean_rate(varied, world) > 0.8
assert mean_rate(narrow, world) < mean_rate(varied, world) - 0.25
assert abs(mean_rate([small], world) - mean_rate([net], world)) < 0.08
assert not run.error

assert np.mean(returns["Four ticks"]) > np.mean(returns["This tick only"]) + 20, returns
assert scores["XRP network"][0].mean_return < 0.9 * scores["Shared PD"][0].mean_return
for ours, theirs in zip(scores["Shared network"], scores["Shared PD"], strict=True):
    assert min(ours.success_rate, theirs.success_rate) > 0.85
    assert theirs.mean_return > 0.93 * ours.mean_return
assert min(result.success_rate for result in second.values()) >= 0.5
