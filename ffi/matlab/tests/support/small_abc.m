function fit = small_abc(varargin)
    % SMALL_ABC  Rejection ABC for two parameters seen with noise. A first handle is the simulator.
    simulate = @(theta) theta + 0.1 * [emuq.run_normals(0), emuq.run_normals(1)];
    if nargin > 0 && ~ischar(varargin{1})
        simulate = varargin{1};
        varargin(1) = [];
    end
    p = emuq.prior('a', emuq.dist_uniform(0, 1), 'b', emuq.dist_normal(5, 1));
    fit = emuq.abc_rejection(simulate, p, [0.5 5], 'tolerance', 0.5, 'n', 30, 'seed', 7, ...
                             varargin{:});
end
