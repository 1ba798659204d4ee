"""Users' files of cards and tiles. A file gives the deck that a person sees in it, or an error."""
