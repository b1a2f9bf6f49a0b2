# Caddy with TLS, and all its files in the current folder.
cat > Caddyfile <<CONF
{
  admin off
  auto_https off
}
https://:$PORT {
  bind 127.0.0.1
  tls cert.pem key.pem
  respond ok
}
CONF
HOME=$PWD XDG_DATA_HOME=$PWD XDG_CONFIG_HOME=$PWD exec caddy run
