# yaml-language-server: $schema=vendors.schema.json
# What to watch. `tracker add URL` appends a vendor, and `tracker check` validates this file.
# Every setting is described in docs/settings.md.

site:
  title: Price Watch

rates: true # compare usage rates too, and not only plans and add-ons

crawl:
  every: 12h

vendors:
  - name: GitHub
    category: Developer tools
    pricing: https://github.com/pricing
    terms:
      - {name: Terms, url: "https://docs.github.com/en/site-policy/github-terms/github-terms-of-service"}
      - {name: Privacy, url: "https://docs.github.com/en/site-policy/privacy-policies/github-general-privacy-statement"}

  - name: GitLab
    category: Developer tools
    pricing: https://about.gitlab.com/pricing/
    terms:
      - {name: Terms, url: "https://handbook.gitlab.com/handbook/legal/subscription-agreement/"}
      - {name: Privacy, url: "https://about.gitlab.com/privacy/"}

  - name: Docker
    category: Developer tools
    pricing: https://www.docker.com/pricing/
    terms:
      - {name: Terms, url: "https://www.docker.com/legal/docker-subscription-service-agreement/"}
      - {name: Privacy, url: "https://www.docker.com/legal/privacy/"}

  - name: Postman
    category: Developer tools
    pricing: https://www.postman.com/pricing/
    terms:
      - {name: Terms, url: "https://www.postman.com/legal/terms/"}
      - {name: Privacy, url: "https://www.postman.com/legal/privacy-policy/"}

  - name: Cursor
    category: Developer tools
    pricing: https://cursor.com/pricing
    terms:
      - {name: Terms, url: "https://cursor.com/terms-of-service"}
      - {name: Privacy, url: "https://cursor.com/privacy"}

  - name: Vercel
    category: Hosting
    pricing: https://vercel.com/pricing
    terms:
      - {name: Terms, url: "https://vercel.com/legal/terms"}
      - {name: Privacy, url: "https://vercel.com/legal/privacy-policy"}

  - name: Netlify
    category: Hosting
    pricing: https://www.netlify.com/pricing/
    terms:
      - {name: Terms, url: "https://www.netlify.com/legal/terms-of-use/"}
      - {name: Privacy, url: "https://www.netlify.com/privacy/"}

  - name: Render
    category: Hosting
    pricing: https://render.com/pricing
    terms:
      - {name: Terms, url: "https://render.com/terms"}
      - {name: Privacy, url: "https://render.com/privacy"}

  - name: Railway
    category: Hosting
    pricing: https://railway.com/pricing
    terms:
      - {name: Terms, url: "https://railway.com/legal/terms"}
      - {name: Privacy, url: "https://railway.com/legal/privacy"}

  - name: Supabase
    category: Databases
    pricing: https://supabase.com/pricing
    terms:
      - {name: Terms, url: "https://supabase.com/terms"}
      - {name: Privacy, url: "https://supabase.com/privacy"}

  - name: Turso
    category: Databases
    pricing: https://turso.tech/pricing
    terms:
      - {name: Terms, url: "https://turso.tech/terms-of-use"}
      - {name: Privacy, url: "https://turso.tech/privacy-policy"}

  - name: Airtable
    category: Databases
    pricing: https://airtable.com/pricing
    terms:
      - {name: Terms, url: "https://www.airtable.com/company/tos"}
      - {name: Privacy, url: "https://www.airtable.com/company/privacy"}

  - name: Sentry
    category: Monitoring
    pricing: https://sentry.io/pricing/
    terms:
      - {name: Terms, url: "https://sentry.io/terms/"}
      - {name: Privacy, url: "https://sentry.io/privacy/"}

  - name: UptimeRobot
    category: Monitoring
    pricing: https://uptimerobot.com/pricing/
    terms:
      - {name: Terms, url: "https://uptimerobot.com/terms/"}
      - {name: Privacy, url: "https://uptimerobot.com/privacy/"}

  - name: Healthchecks.io
    category: Monitoring
    pricing: https://healthchecks.io/pricing/
    terms:
      - {name: Terms, url: "https://healthchecks.io/terms/"}
      - {name: Privacy, url: "https://healthchecks.io/privacy/"}

  - name: Bitwarden
    category: Security
    pricing: https://bitwarden.com/pricing/
    terms:
      - {name: Terms, url: "https://bitwarden.com/terms/"}
      - {name: Privacy, url: "https://bitwarden.com/privacy/"}

  - name: Tailscale
    category: Security
    pricing: https://tailscale.com/pricing
    terms:
      - {name: Terms, url: "https://tailscale.com/terms"}
      - {name: Privacy, url: "https://tailscale.com/privacy-policy"}

  - name: Clerk
    category: Security
    pricing: https://clerk.com/pricing
    terms:
      - {name: Terms, url: "https://clerk.com/legal/terms"}
      - {name: Privacy, url: "https://clerk.com/legal/privacy"}

  - name: Linear
    category: Project management
    pricing: https://linear.app/pricing
    terms:
      - {name: Terms, url: "https://linear.app/terms"}
      - {name: Privacy, url: "https://linear.app/privacy"}

  - name: Asana
    category: Project management
    pricing: https://asana.com/pricing
    terms:
      - {name: Terms, url: "https://asana.com/terms"}
      - {name: Privacy, url: "https://asana.com/terms/privacy-statement"}

  - name: ClickUp
    category: Project management
    pricing: https://clickup.com/pricing
    terms:
      - {name: Terms, url: "https://clickup.com/terms"}
      - {name: Privacy, url: "https://clickup.com/terms/privacy"}

  - name: Trello
    category: Project management
    pricing: https://trello.com/pricing
    terms:
      - {name: Terms, url: "https://www.atlassian.com/legal/atlassian-customer-agreement"}
      - {name: Privacy, url: "https://www.atlassian.com/legal/privacy-policy"}

  - name: Slack
    category: Collaboration
    pricing: https://slack.com/pricing
    terms:
      - {name: Terms, url: "https://slack.com/terms-of-service/user"}
      - {name: Privacy, url: "https://slack.com/trust/privacy/privacy-policy"}

  - name: Dropbox
    category: Collaboration
    pricing: https://www.dropbox.com/plans
    terms:
      - {name: Terms, url: "https://www.dropbox.com/terms"}
      - {name: Privacy, url: "https://www.dropbox.com/privacy"}

  - name: Calendly
    category: Collaboration
    pricing: https://calendly.com/pricing
    terms:
      - {name: Terms, url: "https://calendly.com/legal/customer-terms-conditions"}
      - {name: Privacy, url: "https://calendly.com/legal/privacy-notice"}

  - name: Figma
    category: Design
    pricing: https://www.figma.com/pricing/
    terms:
      - {name: Terms, url: "https://www.figma.com/legal/tos/"}
      - {name: Privacy, url: "https://www.figma.com/legal/privacy/"}

  - name: Miro
    category: Design
    pricing: https://miro.com/pricing/
    terms:
      - {name: Terms, url: "https://miro.com/legal/terms-of-service/"}
      - {name: Privacy, url: "https://miro.com/legal/privacy-policy/"}

  - name: Webflow
    category: Design
    pricing: https://webflow.com/pricing
    terms:
      - {name: Terms, url: "https://webflow.com/legal/terms"}
      - {name: Privacy, url: "https://webflow.com/legal/privacy"}

  - name: Resend
    category: E-mail
    pricing: https://resend.com/pricing
    terms:
      - {name: Terms, url: "https://resend.com/legal/terms-of-service"}
      - {name: Privacy, url: "https://resend.com/legal/privacy-policy"}

  - name: Mailgun
    category: E-mail
    pricing: https://www.mailgun.com/pricing/
    terms:
      - {name: Terms, url: "https://www.mailgun.com/legal/terms/"}
      - {name: Privacy, url: "https://www.mailgun.com/legal/privacy-policy/"}

  - name: Ghost
    category: Marketing
    pricing: https://ghost.org/pricing/
    terms:
      - {name: Terms, url: "https://ghost.org/terms/"}
      - {name: Privacy, url: "https://ghost.org/privacy/"}

  - name: Zapier
    category: Automation
    pricing: https://zapier.com/pricing
    terms:
      - {name: Terms, url: "https://zapier.com/legal/terms-of-service"}
      - {name: Privacy, url: "https://zapier.com/privacy"}

  - name: n8n
    category: Automation
    pricing: https://n8n.io/pricing/
    terms:
      - {name: Terms, url: "https://n8n.io/legal/self-serve-terms/"}
      - {name: Privacy, url: "https://n8n.io/legal/privacy/"}

  - name: ElevenLabs
    category: AI
    pricing: https://elevenlabs.io/pricing
    terms:
      - {name: Terms, url: "https://elevenlabs.io/terms-of-use"}
      - {name: Privacy, url: "https://elevenlabs.io/privacy-policy"}

  - name: OpenAI API
    category: AI
    pricing: https://developers.openai.com/api/docs/pricing

  - name: Firebase
    category: Hosting
    pricing: https://firebase.google.com/pricing

  - name: Appwrite
    category: Hosting
    pricing: https://appwrite.io/pricing

  - name: Algolia
    category: Developer tools
    pricing: https://www.algolia.com/pricing

  - name: PostHog
    category: Monitoring
    pricing: https://posthog.com/pricing

  - name: Braintree
    category: Payments
    pricing: https://www.paypal.com/us/enterprise/paypal-braintree-fees
