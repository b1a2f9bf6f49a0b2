import { execaSync } from 'execa';

/** Writes a self-signed cert.pem and its key.pem, and gives the folder back. */
export function withCertificate(cwd) {
  execaSync({
    cwd,
  })`openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem`;
  return cwd;
}
