# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
low, high = evaluate(clean_tables[0], noisy_world).interval
shows("which is inside the measured interval", low < 0.871 < high)
says("its route takes {} decisions", len(replay(clean_tables[0], GridWorld())[0].steps) - 1)
at_corner = [noisy_tables[0].action((0, 2, "east", band)) for band in ("near", "medium", "far")]
shows("turns at this corner whatever", all(action.startswith("turn") for action in at_corner))
says("lifts success from {}% to {}%", percent(ablation["clean"]), percent(ablation["noisy"]))
says("still arrive {}% of the time", 100 * curves["trained with 10%"][4])
best = multiples[np.mean(by_multiple, axis=1).argmax()]
shows("from half of the test's noise to all of it", best in (0.5, 1))
sonar, every = on_twin.values()
says("from almost nothing to {}%", percent(sonar["noisy, rules on"]))
says("it scores {}% too", percent(sonar["clean, rules off"]))
says("leaves us at {}%", [percent(every[f"noisy, rules {rules}"]) for rules in ("on", "off")])
shows("so turn_left is a detour", panel.table.action(corner) == "turn_left")
