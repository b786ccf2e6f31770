"""Small pages of an invented vendor."""


def pricing(pro, extra=""):
    plans = (("Starter", 5, "3 projects"), ("Pro", pro, "20 projects"), ("Business", 49, "Unlimited projects"))
    cards = "".join(
        f"<div class=card><h3>{name}</h3><p>${price}/month</p><ul><li>{limit}</li><li>Email support</li></ul>"
        "<a href=/signup>Get started</a></div>"
        for name, price, limit in plans
    )
    return f"<title>Pricing | Acme</title><body><main><h1>Pricing</h1><section>{cards}</section></main>{extra}"


def document(title):
    clauses = {
        "Your account": "You agree to keep your password secret, and you are responsible for all use of your account.",
        "Your data": "We process your personal data only to provide the service, and we do not sell it.",
        "Liability": "To the extent permitted by law, our liability is limited to the fees that you paid.",
        "Termination": "You may terminate this agreement at any time. We may suspend an account that breaks it.",
    }
    body = "".join(f"<h2>{heading}</h2><p>{text} {text}</p>" for heading, text in clauses.items())
    return f"<title>{title}</title><body><main><h1>{title}</h1>{body}</main>"
