"""The invented vendors' terms and privacy policy."""

from tracker.demo.market import Text

TERMS = Text(
    "Terms of Service",
    (
        "About these terms: These terms are an agreement between you and us. They apply whenever you use the service, "
        "on a free plan or a paid one. If you accept them for a company, you confirm that you can bind it.",
        "Your account: You must give accurate details when you register, and keep your password to yourself. "
        "You can find help with setting up your workspace in our help centre.",
        "Acceptable use: You may not use the service to break the law, to send unwanted messages, or to interfere "
        "with other customers. You may not resell the service without our written consent.",
        "Your content: You own the content that you upload. You grant us a licence to store and display it, only to "
        "provide the service to you. We will not use your content to train machine learning models.",
        "Fees and renewal: Subscriptions are paid in advance and renew at the end of each term. We will give you "
        "60 days' notice before any increase in fees. You may cancel within 30 days of a payment for a full refund.",
        "Termination: You may close your account at any time. We may suspend your account if you materially breach "
        "these terms and do not put it right within 14 days of our notice.",
        "Limitation of liability: Neither party is liable for indirect or consequential loss. Our total liability "
        "is limited to the fees that you paid in the 12 months before the claim.",
        "Disputes: If we disagree, we will first try to settle the matter informally. "
        "Either party may then bring a claim in the courts where you live.",
        "Contact: Questions about these terms are welcome. Our support team answers on weekdays.",
    ),
)

PRIVACY = Text(
    "Privacy Policy",
    (
        "Who we are: This policy explains what personal data we collect when you use the service, why we collect it, "
        "and the choices that you have. It covers our website and our apps.",
        "What we collect: We collect your name, your email address and your billing details when you register, "
        "and records of how you use the service.",
        "How we use it: We use personal data to provide the service, to bill you, to answer your questions and to "
        "keep accounts secure.",
        "Sharing: We share personal data with our hosting providers and payment processors. "
        "We do not sell your personal data.",
        "Retention: We delete your personal data within 30 days after you close your account, unless the law requires "
        "us to keep it for longer.",
        "Your rights: You may ask for a copy of your personal data, and ask us to correct or delete it. "
        "We answer every request within one month.",
    ),
)
