# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
says("It lifts success from {}% to {}%", fresh["open loop"].mean(), fresh["gyro"].mean())
says("with both sensors {}% of runs arrive", tired["both"].mean())
says("the robot is {}° off, and believes", -errors[-1])


def swing(ms, n=0):
    return np.ptp(one_move(delayed("both", ms, slice(n, n + 1)))[1])


shows("still holds a straight line at 150 ms", swing(150) < 3)
shows("This robot has quick motors", fleet[0].lag_ms < 60 and swing(200) < 3)
shows("where most of the others weave", np.median([swing(200, n) for n in range(1, 40)]) > 10)
shows("At 250 ms it turns a tiny error into a wide weave", swing(250) > 15)
shows("one of the five tables is poor", np.diff(np.sort(by_delay["open loop"].mean(0)))[0] > 15)
shows("so it overshoots the turn", turned > 110)
