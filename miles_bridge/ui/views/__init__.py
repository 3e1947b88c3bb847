"""The music on screen: the turn, the chart, the roll and the keys."""
