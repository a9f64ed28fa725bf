class Cart:
    def total(self, tax):
        return 100 + tax
