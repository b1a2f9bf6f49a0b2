# Answers at once. The argument says what it does on SIGTERM: waits, cuts or dies.
require 'puma'
require 'puma/server'

server = Puma::Server.new(->(_) { [200, {}, ['ok']] })
server.add_tcp_listener('127.0.0.1', Integer(ENV.fetch('PORT')))
trap('TERM', { 'waits' => proc { server.stop }, 'cuts' => proc { exit! 0 } }.fetch(ARGV[0], 'SYSTEM_DEFAULT'))
server.run.join
