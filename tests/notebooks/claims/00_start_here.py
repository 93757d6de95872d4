# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
from course_lib import GridWorld, train

assert evaluate(naive, GridWorld()).success_rate == 1
assert evaluate(naive, as_built).success_rate < 0.03
for seed in range(5):
    plain, noisy, coarse = (
        evaluate(train(GridWorld(**change), seed=seed), calibrated).counts
        for change in ({}, {"sensor_noise": 0.1}, {"medium_cm": 45})
    )
    assert plain["unknown state"] > 150 and min(noisy["success"], coarse["success"]) > 100
for seed in range(3):
    assert evaluate(robust, calibrated, seed=seed).success_rate > 0.95
    # Calibration matters most: it alone beats everything else together.
    assert evaluate(train(GridWorld(), seed=seed), calibrated.but(safety=False)).success_rate > 0.5
    assert evaluate(robust, Twin(), seed=seed).success_rate < 0.1
assert run.simulated and run.truth
