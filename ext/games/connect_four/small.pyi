from ext.games.connect_four.usual import Board as Board
