package gallery

// cardSize is the least room that a card takes, border included, and the width of its thumbnail.
type cardSize struct{ width, height, thumbnail int }

var (
	smallCard = cardSize{width: 38, height: 6, thumbnail: 10}
	largeCard = cardSize{width: 48, height: 8, thumbnail: 16}
)

const cardGap = 1

// grid is a selection among cards, and the rows of them that are on screen.
type grid struct {
	cards, selected int
	// top is the first row on screen.
	top           int
	columns, rows int
	card          cardSize
}

func (g *grid) reset(cards int) { g.cards, g.selected = cards, 0 }

func (g *grid) layOut(width, height int) {
	g.card = smallCard
	if width >= 2*largeCard.width+cardGap && height >= 4*largeCard.height {
		g.card = largeCard
	}
	g.columns, g.rows = max((width+cardGap)/(g.card.width+cardGap), 1), max(height/g.card.height, 1)
	g.card.width = (width+cardGap)/g.columns - cardGap
}

func (g *grid) moveTo(card int) { g.selected = max(min(card, g.cards-1), 0) }

// moveRows keeps to the column, as far as the last row has a card in it.
func (g *grid) moveRows(by int) {
	if g.columns > 0 {
		row := max(min(g.selected/g.columns+by, g.lastRow()), 0)
		g.moveTo(row*g.columns + g.selected%g.columns)
	}
}

func (g *grid) lastRow() int { return (g.cards - 1) / g.columns }

// visible scrolls as little as it takes to show the selected card, and returns the range of cards then on screen.
func (g *grid) visible() (from, to int) {
	if g.columns == 0 {
		return 0, 0
	}
	row := g.selected / g.columns
	g.top = max(min(g.top, row, g.lastRow()+1-g.rows), row+1-g.rows, 0)
	return g.top * g.columns, min((g.top+g.rows)*g.columns, g.cards)
}
