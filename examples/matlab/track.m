% Tracks a cart's position and speed from noisy positions, ten of which are missing.
rng(1);
move = @(x, t) [x(:, 1) + x(:, 2), x(:, 2) + 0.1 * randn(size(x, 1), 1)];
truth = zeros(60, 2);
truth(1, :) = [0 1];
for t = 2:60
    truth(t, :) = move(truth(t - 1, :), t);
end
y = truth(:, 1) + 2 * randn(60, 1);
y(31:40) = NaN;

init = @(n) [2 * randn(n, 1), 1 + 0.5 * randn(n, 1)];
log_obs = @(y, x, t) -0.5 * ((y - x(:, 1)) / 2).^2 - log(2 * sqrt(2 * pi));
fit = emuq.particle_filter(y, init, move, log_obs, 'n', 5000, 'probs', [0.025 0.975]);
summary(fit);
fprintf('\nThe cart is really at %.2f, with speed %.2f.\n', truth(end, :));
