<?xml version="1.0" encoding="UTF-8"?>
<{{ outer }} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for path in paths %}
<{{ inner }}><loc>{{ base_url }}{{ path }}</loc></{{ inner }}>
{% endfor %}
</{{ outer }}>
