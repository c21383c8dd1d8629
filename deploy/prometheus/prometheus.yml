global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: hap
    # A service's name stands for the addresses of all its copies.
    dns_sd_configs:
      - names: [gateway, lobby, timer, resolver, scoring]
        type: A
        port: 9100
        refresh_interval: 10s
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: service
