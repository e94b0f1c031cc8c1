function model = nile_model(years)
    % NILE_MODEL  Y, INIT, STEP and LOG_OBS of the local level, with the variances fixed.
    nile = reference('nile');
    model = {nile.flow(1:years), @(n) 1000 + 200 * emuq.run_normals(), ...
             @(x, t) x + sqrt(1469.1) * emuq.run_normals(), ...
             @(y, x, t) -((y - x).^2 / 15099 + log(2 * pi * 15099)) / 2};
end
