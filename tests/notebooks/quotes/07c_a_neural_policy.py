# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
home, away, varied, _ = (result.success_rate for result in gap.values())
shows("perfect at home, and poor everywhere else", home > 0.98 and away < 0.6)
says("that network was {} random numbers", len(net.weights))
shows("now it races on tracks", varied > 0.9 and evaluate(net, world).mean_return > 350)
shows("The rounding hardly matters", abs(evaluate(small, world).success_rate - varied) < 0.04)
shows("run it in the robot's firmware", run.truth.outcome == "success")
shows("the networks do clearly better", min(returns["Four ticks"]) > max(returns["This tick only"]))
alone, together, by_pd = (row[0] for row in scores.values())  # on the quick kit
shows("it falls far behind the PD", alone.mean_return < 0.75 * by_pd.mean_return)
shows("sometimes loses the line", alone.success_rate < 0.97)
shows("The shared one stays on", min(r.success_rate for r in scores["Shared network"]) > 0.97)
shows("Both pass it well", min(result.success_rate for result in second.values()) >= 0.9)
shows("on the quick one they beat", by_pd.mean_return > together.mean_return)
