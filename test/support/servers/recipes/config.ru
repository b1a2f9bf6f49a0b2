# An application for Puma. The test writes config/puma.rb.
run(lambda do |_env|
  sleep 0.2
  [200, { 'content-length' => '4' }, ['done']]
end)
