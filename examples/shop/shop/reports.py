class Takings:
    def __init__(self, days: list[int]) -> None:
        self.days = days

    def total(self) -> int:
        return sum(self.days)


def daily_average(takings: Takings) -> float:
    return takings.total() / len(takings.days)
