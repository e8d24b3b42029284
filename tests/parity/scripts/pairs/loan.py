def payment_for(principal, rate, months):
    return principal * rate / (1 - (1 + rate) ** -months)


def pay_off(principal, rate, payment):
    months = 0
    interest = 0
    while principal > 0.005:
        charge = principal * rate
        interest += charge
        principal += charge - payment
        months += 1
    return {"months": months, "interest": interest}


def main():
    principal = 18000
    rate = 0.069 / 12
    payment = payment_for(principal, rate, 48)
    print(f"Monthly payment: {payment:.2f}")

    usual = pay_off(principal, rate, payment)
    for extra in (25, 100, 250):
        plan = pay_off(principal, rate, payment + extra)
        saved = usual["interest"] - plan["interest"]
        print(f"Extra {extra}: {plan['months']} months, saves {saved:.2f}")
    print("Interest as a share of the loan:", round(usual["interest"] / principal, 4))


if __name__ == "__main__":
    main()
