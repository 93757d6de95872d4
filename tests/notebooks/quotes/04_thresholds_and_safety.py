# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
shows("hardly any kept table arrives", percent(kept_and_retrained(near_cm=70)["kept"]) <= 20)
lone, bursts = ({name: np.mean(v) for name, v in bars.items()} for bars in wrong.values())
says("cuts wrong bands from {}% to {}%", lone["no filter"], lone["median of 3"])
says("With bursts, {}% still get through", bursts["median of 3"])
says("21 cm/s is {} cm", stopping_cm(21, 3))
says("a median of three leaves {} cm", spare[3][:, speeds.index(21)].mean())
says("Here that comes to {} cm", 8 + stopping_cm(21, 3))
says("borrowing arrives {}% of the time", outcomes["Ordinary maze"]["borrow"][:, 0].mean())
