from hypothesis import given
from hypothesis import strategies as st
from stdnum import ean

from tracker.model.gtin import check_digit, is_gtin


@given(st.text("0123456789", min_size=7, max_size=13))
def test_the_check_digit_is_the_standard_one(digits):
    assert check_digit(digits) == ean.calc_check_digit(digits)
    assert is_gtin(digits + check_digit(digits)) == ean.is_valid(digits + check_digit(digits))
