# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
shows("Nearly every robot comes home", gyro > 0.94)
odd = [run.steps for run in replay(steer, strangers, 20) if not run.success]
held = [(steps.left_duty + steps.right_duty)[1:-1].min() < 0.1 for steps in odd]
shows("A false echo held the robot back", held and all(held))
shows(
    "The gyro alone hardly helps",
    percent(by_sensors["gyro"]) < percent(by_sensors["open loop"]) + 10,
)
says("lift it from {}% to {}%", percent(by_sensors["open loop"]), percent(by_sensors["both"]))
shows("a gain of 0.004 drives the square again", late_run(0.004, 200).success)
