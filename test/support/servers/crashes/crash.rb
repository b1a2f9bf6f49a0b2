# Dies of an exception with a cause, on its third request.
require 'socket'

def charge_card
  raise IOError, "no reply from #{ENV['BANK_TOKEN']}"
rescue IOError
  raise TypeError, 'the card has no number'
end

server = TCPServer.new('127.0.0.1', ENV['PORT'])
requests = 0
loop do
  client = server.accept
  next client.close unless client.gets

  nil until client.gets.to_s.strip.empty?
  charge_card if (requests += 1) == 3
  client.write("HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
  client.close
end
