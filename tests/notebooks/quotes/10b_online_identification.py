# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
says("is typically {} kg out", errors["fitted"])
mean = {name: np.mean(rates) for name, rates in landed.items()}
blind, adapting = mean["best randomized"], mean["UP-OSI, fitted"]
says("lands {}% of the drones, and UP-OSI {}%", blind, adapting)
says("it has {} as many failures", (100 - adapting) / (100 - blind))
says("The oracle's {}% shows", mean["UP, oracle"])
shows("a little faster", 0 < np.mean(took["UP-OSI, fitted"]) - np.mean(took["PI controller"]) < 0.4)
says("From a bias of {} m/s²", BIASES[(BIASES > 0) & (np.mean(by_bias, axis=1) < blind)][0])
opening = fly(universal, Drone(mass=4.5, latency=0.02), 200, mass=estimator(choices["fitted"]))
shows("a little low but on the right page", 3.5 < np.median(opening.told[15:30]) < 4.5)
alone, helped, _ = map(percent, arrived.values())
says("lifts the arrivals from {}% to {}%", alone, helped)
followed = abs(logged.speed[-3:].mean() - 0.85) < 0.05
shows("the firmware's own log", followed and abs(logged.speed[logged.t_s < 7].mean() - 1) < 0.04)
