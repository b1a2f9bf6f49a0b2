# nginx in the foreground, with all its files in the current folder. A download of / takes about a second.
# Arguments, such as "ssl http2", go to `listen`.
head -c 131072 /dev/zero > file
cat > nginx.conf <<CONF
daemon off;
user $(id -un) $(id -gn);
pid nginx.pid;
events {}
http {
  access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  server { listen 127.0.0.1:$PORT $*; ${1:+ssl_certificate cert.pem; ssl_certificate_key key.pem;} location / { root .; try_files /file =404; limit_rate 128k; } }
}
CONF
exec nginx -p "$PWD" -e stderr -c nginx.conf
