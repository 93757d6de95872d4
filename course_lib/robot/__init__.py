"""A robot as it is built: its kit, wiring, motor drivers and flaws."""
