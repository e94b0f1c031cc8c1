function fit = cubic(method, varargin)
    % CUBIC  A method of ABC on the toy with three modes.
    simulate = @(t) 2 * (t + 2) .* t .* (t - 2) + sqrt(0.1 + t.^2) .* emuq.run_normals();
    fit = method(simulate, emuq.prior('theta', emuq.dist_uniform(-10, 10)), 2, ...
                 'vectorised', true, 'seed', 1, varargin{:});
end
