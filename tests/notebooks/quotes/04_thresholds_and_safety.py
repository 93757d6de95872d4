# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
shows("Hardly any kept table arrives", percent(kept_and_retrained(near_cm=70)["kept"]) <= 20)
bare, seven = (test.crashes for test in tests.values())
shows("most of the crashes are gone", seven < bare / 2)
shows("one that laps the room", list(survived.values()) == [0, 50])
says("a window of three, which leaves {} cm", spare[3][:, speeds.index(21)].mean())
