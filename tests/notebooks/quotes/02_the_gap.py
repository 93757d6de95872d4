# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
shows("while the body drifts away", run.outcome == "crash")
shows("None of the 200 robots arrives", percent(evaluate(naive, w) for w in (twin, guarded)) == 0)
says("the twin's {} flaws", len(FLAWS))
shows("less than half as far out", abs(random[:, -1]).mean() < systematic[-1] / 2)
short_by = np.interp(heard.t_s, perfect.t_s, perfect.echo_cm) - heard.echo_cm
shows("From about 4 to 8 seconds", np.median(short_by[(heard.t_s > 4.5) & (heard.t_s < 7.5)]) > 20)
shows("The dots along the bottom", (heard.echo_cm == -1).any())
shows("The lone dots", ((abs(short_by) > 20) & (heard.echo_cm > 0) & (heard.t_s > 9)).any())
off, on = ({name: np.mean(rates) for name, rates in bars.items()} for bars in alone.values())
shows("Mismatch alone ruins every run", off["mismatch"] == 0)
says("move and turn, and costs {}", 1 - off["battery"] / 100)
says("the cone, which goes from {}% to {}%", off["cone"], on["cone"])
says("removing both wins back {}%", np.mean(mended["off"]["nor friction"]))
