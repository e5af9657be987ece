"""Stakes, in points: wallets, challenges and bets. Nexus moves no money."""
