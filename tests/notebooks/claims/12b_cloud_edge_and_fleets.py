# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
assert np.isclose(federated_average(np.array([-6, 6, 20]), np.array([3, 1, 0])), -3)

for other, margin in (("alone", 5), ("plain average", 0)):
    lead = (success["weighted"] - success[other])[:, 1:].mean(axis=1)
    assert views.mean_interval(lead)[1] > margin, other
# Eight times the experience is not eight times as fast: 32 pooled runs are worth about 20 alone.
assert success["weighted"][:, 1].mean() < success["alone"][:, -1].mean() + 8

# The fault shows in round 4, for every robot, and is worse than not sharing.
faulty, sound = records["weighted, with a fault"], records["weighted"]
assert np.array_equal(faulty[:, :3], sound[:, :3])
drop = (sound - faulty)[:, 3].mean(axis=0)  # a row for each robot: (success, return)
assert (drop > 0).all() and drop[:, 0].mean() > 15, drop
assert views.mean_interval(last["alone"] - last["weighted, with a fault"])[1] > 0

try:
    check_poolable([ours, ours.using(near_cm=20)])
except ValueError as refusal:
    assert "near_cm" in str(refusal)
else:
    raise AssertionError("A table with other bands was accepted.")
