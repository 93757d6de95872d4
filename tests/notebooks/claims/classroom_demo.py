# Runs as the demo's last cell, and checks what its script says.
from course_lib import GridWorld, evaluate, train, train_robust
from course_lib.lessons.demo import FIXES, entrant


def rate(world, *fixes):
    return evaluate(*entrant(world, **dict.fromkeys(fixes, True))).success_rate


# Minute 0: small values come first, and large ones only once the goal has been found.
for tries in range(10, 200, 10):
    early = train(GridWorld(), tries)
    assert early.values.max() > 0 and (early.values.max() < 10 or early.successes.any())
assert train(GridWorld(), 600).values.max() > 45

stronger, kit = "One motor is stronger", "A whole kit, on laminate"
assert rate("A flawless robot") == 1
assert rate(stronger) == rate(stronger, "training") == 0
assert rate(stronger, "gyro") == rate(stronger, "calibration") == 1
assert max(rate(kit), rate(kit, "training"), rate(kit, "gyro")) < 0.05
assert 0.7 < rate(kit, "calibration") < rate(kit, "calibration", "training") < rate(kit, *FIXES)
assert rate(kit, *FIXES) > 0.85 and rate("Every flaw tripled", *FIXES) < 0.5
later = "A whole kit, another day"
assert rate(later, *FIXES) < 0.5
assert evaluate(train_robust(), entrant(later, calibration=True)[1]).success_rate > 0.9
table, twin = entrant(kit, gyro=True)
assert evaluate(table, twin.but(encoders="quadrature")).success_rate > 0.5  # distance is the lack
assert entrant(kit)[0].settings == entrant(kit, training=True)[0].settings
