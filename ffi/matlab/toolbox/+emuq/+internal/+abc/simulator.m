function simulate = simulator(job)
    % SIMULATOR  The function that answers the core: the user's, and then any distance of theirs.
    simulate = job.functions.simulate;
    if isfield(job.functions, 'distance')
        distance = @(simulated) job.functions.distance(simulated, job.observed);
        simulate = @(theta) measured(simulate(theta), size(theta, 1), distance, job.latents);
    end
end

function answer = measured(simulated, n, distance, latents)
    if isvector(simulated) && (n == 1 || numel(simulated) == n)
        simulated = reshape(simulated, n, []);
    end
    if ~(isnumeric(simulated) || islogical(simulated)) || size(simulated, 1) ~= n || ...
       isempty(simulated)
        error('emuq:shape', 'the result of simulate must be numbers, with a row for each run');
    end
    % max and abs would hide these runs' failure, so the distance never sees them.
    sound = ~any(isnan(simulated(:, :)) | imag(simulated(:, :)) ~= 0, 2);
    answer = NaN(n, 1 + latents);
    given_up = simulated(:, 1) == realmax;
    answer(given_up, 1) = realmax;
    sound = sound & ~given_up;
    if any(sound)
        simulated = real(simulated(sound, :));
        if size(simulated, 2) <= latents
            error('emuq:shape', 'the result of simulate must hold summaries, and then the latents');
        end
        found = distance(simulated(:, 1:end - latents));
        if ~(isnumeric(found) || islogical(found)) || numel(found) ~= nnz(sound)
            error('emuq:shape', 'the result of distance must be one number for each run');
        end
        answer(sound, 1) = found;
        answer(sound, 2:end) = simulated(:, end - latents + 1:end);
    end
end
