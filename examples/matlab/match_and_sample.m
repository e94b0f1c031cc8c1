% Finds the inputs of a cooling cup that match two readings, and then their posterior.
rng(1);
cooling = @(x) 20 + (x(:, 1) - 20) .* exp(-x(:, 2) * [5 20]);
p = emuq.prior('start', emuq.dist_uniform(50, 100), 'rate', emuq.dist_log_uniform(0.01, 0.3));
targets = struct('after5', emuq.target(68, 0.5), 'after20', emuq.target(42, 0.5));

% The runs of each wave could be made anywhere, with the study saved meanwhile.
study = emuq.history_match([], p, targets, 'waves', 2, 'particles', 1000);
while strcmp(study.ending, 'running')
    study = emuq.finish_runs(study, cooling(emuq.pending_runs(study)));
end
summary(study);

fprintf('\nThrough the study''s emulators:\n');
summary(emuq.calibrate(study));

fprintf('\nWith the simulator itself:\n');
log_lik = @(x) sum(emuq.log_density(emuq.dist_normal(0, 0.5), cooling(x) - [68 42]), 2);
summary(emuq.smc(log_lik, p, 'vectorised', true));
