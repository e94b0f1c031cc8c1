function check_noise(id)
    % CHECK_NOISE  Warns if a quasi-Monte Carlo run has ended without its steps using its noise.
    if ~emuq_gateway('.pending', id) && ~emuq_gateway('.keyed', id)
        warning('emuq:noise', ['quasi-Monte Carlo gained little, because step drew its own ', ...
                               'noise; call emuq.run_normals in place of randn']);
    end
end
