function fit = small_filter(varargin)
    % SMALL_FILTER  Filters a random walk. Options may replace y, init, step and log_obs too.
    model = struct('y', [0.5 NaN -1 2 4 3], 'init', @(n) emuq.run_normals(), ...
                   'step', @(x, t) x + emuq.run_normals(), 'log_obs', @(y, x, t) -(y - x).^2 / 2);
    while ~isempty(varargin) && isfield(model, varargin{1})
        model.(varargin{1}) = varargin{2};
        varargin(1:2) = [];
    end
    fit = emuq.particle_filter(model.y, model.init, model.step, model.log_obs, 'n', 200, ...
                               'seed', 7, varargin{:});
end
