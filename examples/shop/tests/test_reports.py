from shop.reports import Takings, daily_average


def test_the_average_is_by_day():
    assert daily_average(Takings([100, 300])) == 200
